z486xl_test(scheduler)
z486xl_test(state)
z486xl_test(host)
