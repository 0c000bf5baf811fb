"""After a wrong reply: the experiments that narrow it down."""
