programs = []

# gst-launch-1.0 can only load a sanitized plugin if the runtime comes first. The shell and its
# tools then have it too, and they leak.
manual_env = environment({'G_TEST_BUILDDIR': meson.project_build_root()})
if get_option('b_sanitize').contains('address')
  manual_env.set('LD_PRELOAD', asan_runtime.strip())
  manual_env.set('ASAN_OPTIONS', 'detect_leaks=0')
endif

test('pages', find_program('run'), suite: 'manual', env: manual_env, protocol: 'tap', timeout: 1800)
test('references', find_program('references'), suite: 'manual', env: manual_env, protocol: 'tap', timeout: 300)
