runtime_sources += files(
  'cpu.c',
)

foreach name : ['call.c', 'copy.c', 'cpu.c', 'relocate.c']
  runtime_sources += files(host_machine.cpu_family() / name)
endforeach
