#version 450

layout(location = 0) in vec4 lit;
layout(location = 0) out vec4 color;

void main() {
  color = lit;
#ifdef FOG
  color.rgb = mix(color.rgb, vec3(FOG), gl_FragCoord.z);
#endif
}
