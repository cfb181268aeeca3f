# Jobs only join other modules and fill JSON, which compiles in half the time like this.
target_compile_options(navmend_jobs PRIVATE -O1)
