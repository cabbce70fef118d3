// OpenCV's core links OpenGL, and with it the X Window System, for textures that we never use. The wheel has this in
// its place: the functions that OpenCV names, which say that there is no display.
// NOLINTBEGIN(readability-identifier-naming)
extern "C" {

void* glXGetCurrentContext() { return nullptr; }
void* glXGetCurrentDisplay() { return nullptr; }
void* glXGetProcAddressARB() { return nullptr; }
}
// NOLINTEND(readability-identifier-naming)
