executable('demo', 'demo.c', dependencies: dependency('OpenCL'))
executable('first', 'first.c', dependencies: dependency('OpenCL'))

# A cross build has only OpenGL's headers.
if not meson.is_cross_build()
  opengl = [dependency('egl'), dependency('gl')]
  executable('particles', 'particles.c', dependencies: [dependency('OpenCL'), opengl])
endif
