# A MIPS32 processor after a reset. Its memory is seen through kseg0 and kseg1.
memories:
  - {at: 0x80000000, size: 512M, also_at: 0xa0000000}
text: 0xbfc00000
data: 0x80010000
vector: architecture
delay_slots: true
reset: {status: 0x00400004} # BEV and ERL
