"""Weft, an OpenCL driver for CPUs. Programs reach it through OpenCL, and need not import this."""
