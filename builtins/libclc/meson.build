# The functions that are taken from libclc, and where it is. docs/internals/library.md says why the
# rest are Weft's own.

# Types and names are written as Clang mangles them.
bytes = ['c', 'h']
shorts = ['s', 't']
ints = ['i', 'j']
longs = ['l', 'm']
integers = bytes + shorts + ints + longs
reals = ['f', 'd']
scalar = ['']
coordinates = ['', '2', '3', '4']
every_width = ['', '2', '3', '4', '8', '16']

# Each row is names, types and widths. In a name, @ is the first parameter, and # is a later one of
# the same type. The linker makes the vector overloads of a function that has only its scalar here.
libclc_rows = [
  [['3abs@', '8abs_diff@#', '7add_sat@#', '5clamp@##', '3clz@', '4hadd@#', '3max@#',
    '3min@#', '8popcount@', '6rotate@#'], integers, scalar],
  [['6mul_hi@#'], bytes + shorts + ints, scalar],
  [['7mad_sat@##'], shorts, scalar],
  [['8upsample@h'], bytes, scalar],
  [['8upsample@t'], shorts, scalar],
  [['8upsample@j'], ints, scalar],

  [['8copysign@#', '4fabs@', '3mad@##', '5rsqrt@', '4sqrt@'], reals, scalar],
  [['11half_divide@#', '10half_recip@', '9half_sqrt@', '13native_divide@#', '12native_recip@',
    '11native_sqrt@'], ['f'], scalar],
  [['7degrees@', '3mix@##', '7radians@', '10smoothstep@##', '4step@#'], reals, scalar],

  [['3dot@#'], reals, coordinates],
  [['13fast_distance@#', '11fast_length@'], ['f'], coordinates],

  [['7isequal@#', '8isfinite@', '9isgreater@#', '14isgreaterequal@#', '5isinf@', '6isless@#',
    '11islessequal@#', '13islessgreater@#', '5isnan@', '8isnormal@', '10isnotequal@#',
    '9isordered@#', '11isunordered@#'], reals, every_width],
  [['9bitselect@##'], integers + reals, scalar],
]

# These are wrapped, so they are renamed.
libclc_imports = [
  '_Z8lgamma_rfPi=_Z17__libclc_lgamma_rfPi',
  '_Z8lgamma_rdPi=_Z17__libclc_lgamma_rdPi',
]
foreach row : libclc_rows
  foreach name : row[0]
    foreach type : row[1]
      foreach width : row[2]
        first = width == '' ? type : 'Dv' + width + '_' + type
        libclc_imports += '_Z' + name.replace('@', first).replace('#', width == '' ? type : 'S_')
      endforeach
    endforeach
  endforeach
endforeach

# select's condition is an integer of the other operands' size.
foreach row : [[bytes, bytes], [shorts, shorts], [ints + ['f'], ints], [longs + ['d'], longs]]
  foreach type : row[0]
    foreach condition : row[1]
      libclc_imports += '_Z6select' + type + type + condition
      foreach width : ['2', '3', '4', '8', '16']
        vector = 'Dv' + width + '_'
        libclc_imports += '_Z6select' + vector + type + 'S_' + (
          condition == type ? 'S_' : vector + condition)
      endforeach
    endforeach
  endforeach
endforeach

fs = import('fs')
libclc_folders = [meson.project_build_root() / 'deps/libclc/usr/lib/clc',
                  meson.project_source_root() / 'build/deps/libclc/usr/lib/clc', '/usr/lib/clc']
if get_option('libclc') != ''
  libclc_folders = [get_option('libclc')]
endif
libclc_bitcode = ''
foreach folder : libclc_folders
  if libclc_bitcode == '' and fs.is_file(folder / 'nvptx64--.bc')
    libclc_bitcode = folder / 'nvptx64--.bc'
  endif
endforeach
if libclc_bitcode == ''
  error('libclc is not in @0@. Run make, or pass -Dlibclc=FOLDER.'.format(
    ' or '.join(libclc_folders)))
endif
