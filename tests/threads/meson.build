wrapped = [
  'g_async_queue_pop',
  'g_async_queue_push',
  'g_async_queue_timeout_pop',
  'g_async_queue_try_pop',
  'g_atomic_rc_box_release_full',
  'g_cond_wait',
  'g_mutex_lock',
  'g_mutex_unlock',
]
tsan_dep = declare_dependency()
if get_option('b_sanitize') == 'thread'
  tsan_dep = declare_dependency(sources: 'tsl-tsan.c', link_args: '-Wl,--wrap=' + ',--wrap='.join(wrapped))
endif

test('stress',
  executable('test-stress', 'test-stress.c', dependencies: [engine_support_dep, tsan_dep]),
  suite: 'threads',
  kwargs: test_options,
)
