# These need Mesa, which a cross build lacks.
if not meson.is_cross_build()
  test_programs += executable('test-interop',
    files(
      '../api/common.c',
      'checked_test.c',
      'doubling.c',
      'egl_test.c',
      'external_memory_test.c',
      'gl_alias_test.c',
      'gl_context_test.c',
      'gl_objects_test.c',
      'gl_release_test.c',
      'opengl.c',
      'particles_test.c',
    ),
    dependencies: [opencl_harness, opengl, dependency('x11'), dependency('vulkan')])
endif
