subdir('routes')
