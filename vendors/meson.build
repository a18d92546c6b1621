# build/vendors is a vendors folder for the library where it was built.
configure_file(input: 'weft.icd.in', output: 'weft.icd',
  configuration: {'LIBRARY': libweft.full_path()})

# The loader reads only names that end in .icd, so this one is hidden from it until installed.
installed_icd = configure_file(input: 'weft.icd.in', output: 'weft.icd.installed',
  configuration: {'LIBRARY': get_option('prefix') / get_option('libdir') / 'weft' / 'libweft.so'})
install_data(installed_icd, rename: 'weft.icd', install_dir: get_option('vendors_dir'))
