// OpenGL 4.5. On Linux its functions link as any others do.

#ifndef CONTENT_EXAMPLES_VIEWER_OPENGL_H_
#define CONTENT_EXAMPLES_VIEWER_OPENGL_H_

#define GL_GLEXT_PROTOTYPES
#include <GL/glcorearb.h>

#endif  // CONTENT_EXAMPLES_VIEWER_OPENGL_H_
