"""A file for each application, whose functions are its workloads: see workload.py."""
