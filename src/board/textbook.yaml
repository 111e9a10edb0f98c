# The processor of the textbook: one memory for instructions and another for data.
memories:
  - {holds: instructions, at: 0, size: 64K}
  - {holds: data, at: 0, size: 64K}
