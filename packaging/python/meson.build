# The wheel. meson-python takes what is tagged so, and puts datadir's files in the environment's root.
python = import('python').find_installation()
environment_root = get_option('datadir')

# Not in lib/, which `pip install --target` drops.
foreach part : [['weft', weft_command, get_option('bindir')],
                ['libweft.so', libweft, environment_root / 'libexec/weft'],
                ['weft-compiler', weft_compiler, environment_root / 'libexec/weft']]
  custom_target('stripped-' + part[0],
    input: part[1],
    output: part[0],
    command: [find_program('../strip'), '@INPUT@', '-o', '@OUTPUT@'],
    env: {'STRIP': llvm_bindir / 'llvm-strip'},
    install: true,
    install_dir: part[2],
    install_tag: 'wheel')
endforeach

install_subdir('weft_opencl', install_dir: python.get_install_dir(),
  exclude_directories: '__pycache__', install_tag: 'wheel')
python.install_sources('weft_opencl.pth', install_tag: 'wheel')
install_subdir('../../docs', install_dir: environment_root / 'share/doc/weft',
  strip_directory: true, exclude_files: 'meson.build', install_tag: 'wheel')

# Two loaders read a folder of their own: conda-forge's, and the one in PyOpenCL's wheels, whose
# place depends on whether pip had --target. To dlopen, $ORIGIN is the loader's folder. Each passes
# over a library that is not there.
foreach file : [['conda.icd', '..', environment_root / 'etc/OpenCL/vendors'],
                ['pip.icd', '../../../../..', python.get_install_dir() / 'pyopencl/.libs'],
                ['pip-target.icd', '../..', python.get_install_dir() / 'pyopencl/.libs']]
  configure_file(input: '../../vendors/weft.icd.in', output: 'weft-' + file[0],
    configuration: {'LIBRARY': '$ORIGIN' / file[1] / 'libexec/weft/libweft.so'},
    install_dir: file[2],
    install_tag: 'wheel')
endforeach
