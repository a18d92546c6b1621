abi_system_sources = files('channel.c', 'identity.c')
program_resources = []
