"""Every command, call and action of the page, timed on a small installation and a large one."""
