programs = ['properties']
needs = [support_dep]

# A sanitized library cannot be used by programs that are not.
if has_typelib
  test('prefix', find_program('check'), args: ['prefix', meson.project_build_root()],
    suite: 'install', timeout: 600)
endif
