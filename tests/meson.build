# Each folder adds its programs to this list, and tests/run runs them:
#   test_programs += executable('test-NAME', files(...), dependencies: opencl_harness)
test_programs = []

subdir('harness')
subdir('api')
subdir('programs')
subdir('builtins')
subdir('backend')
if system == 'linux'
  subdir('frontend')
  subdir('stages')
  subdir('plan')
  subdir('maths')
  subdir('generator')
  subdir('interop')
  subdir('tools')
  subdir('fuzz')
  subdir('check')
else
  subdir('windows_tools')
endif

test_paths = []
foreach program : test_programs
  test_paths += program.full_path()
endforeach
configure_file(input: 'programs.txt.in', output: 'programs.txt',
  configuration: {'PROGRAMS': '\n'.join(test_paths)})
