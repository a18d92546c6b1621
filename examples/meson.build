executable('demo', 'demo.c', dependencies: dependency('OpenCL'))
