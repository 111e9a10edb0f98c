# MARS's CompactDataAtZero, with its pseudoinstructions and its Status register.
memories:
  - {holds: data, at: 0, size: 12K}
  - {holds: instructions, at: 0x3000, size: 16K}
vector: 0x4180
dialect: mars
status_writable: 0xffffffff
