# The headers here say what a system must provide, and its folder provides it.
compiler_sources += files(system / 'files.c')
server_system_sources = files(system / 'connection.c', system / 'crashes.c')
subdir(system)
