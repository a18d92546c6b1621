documents = get_option('datadir') / 'doc' / 'weft'
install_data('../LICENSE', '../NOTICE', install_dir: documents)
install_subdir('../packaging/licences', install_dir: documents)
install_subdir('.', install_dir: documents, strip_directory: true,
  exclude_files: ['chart.py', 'meson.build'])
install_subdir('../examples', install_dir: documents, exclude_files: 'meson.build')
