subdir('library')
