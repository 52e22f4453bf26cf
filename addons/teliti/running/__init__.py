"""Carrying out a run: the job, its log, and the limits on what its tools may do."""
