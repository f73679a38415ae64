"""One `Table` for each form in which data comes. `opening` picks the right one."""
