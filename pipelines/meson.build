subdir('live')
subdir('embedding')
