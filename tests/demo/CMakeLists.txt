z486xl_test(demo_image LABEL system)
z486xl_test(demo LABEL system)
