# mingw-w64 keeps clock_gettime with its threads.
executable('demo', 'demo.c', dependencies: [dependency('OpenCL'), dependency('threads')])
executable('first', 'first.c', dependencies: dependency('OpenCL'))

# A cross build has only OpenGL's headers.
if not meson.is_cross_build()
  opengl = [dependency('egl'), dependency('gl')]
  executable('particles', 'particles.c', dependencies: [dependency('OpenCL'), opengl])
endif
