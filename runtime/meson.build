runtime_sources = files(
  'allocation.c',
  'blocks.c',
  'build.c',
  'cache.c',
  'code.c',
  'command_buffer.c',
  'compiler.c',
  'context.c',
  'cpu.c',
  'debuggers.c',
  'device.c',
  'device_queue.c',
  'error.c',
  'event.c',
  'family.c',
  'farewell.c',
  'features.c',
  'fork.c',
  'grid.c',
  'host.c',
  'imports.c',
  'kernel.c',
  'launch.c',
  'memory.c',
  'mirror.c',
  'module.c',
  'ndrange.c',
  'object.c',
  'packets.c',
  'pixel.c',
  'pool.c',
  'printf.c',
  'program.c',
  'queue.c',
  'request.c',
  'routine.c',
  'runners.c',
  'sampler.c',
  'settings.c',
  'spawn.c',
  'specialise.c',
  'stand_in.c',
  'storage.c',
  'sync.c',
  'thread.c',
  'trace.c',
  'transfer.c',
  'translator.c',
  'wait.c',
  'workspace.c',
)

subdir('check')

foreach name : ['call.c', 'cpu.c', 'relocate.c']
  runtime_sources += files(host_machine.cpu_family() / name)
endforeach

runtime_dependencies = [abi, dependency('threads'), meson.get_compiler('c').find_library('m')]

# Static, so that tests can reach what the shared library hides.
runtime = static_library('runtime', runtime_sources,
  include_directories: root,
  implicit_include_directories: false,
  dependencies: runtime_dependencies,
  gnu_symbol_visibility: 'hidden',
  pic: true)
