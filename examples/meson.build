executable('demo', 'demo.c', dependencies: dependency('OpenCL'))
executable('first', 'first.c', dependencies: dependency('OpenCL'))
