{
  global: content_*;
  local: *;
};
