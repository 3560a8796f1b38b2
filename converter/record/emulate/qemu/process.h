/* Announce the emulated process, its threads and the code that it maps.
   SPDX-License-Identifier: GPL-3.0-or-later  */

#ifndef AFDO_RECORD_EMULATE_QEMU_PROCESS_H
#define AFDO_RECORD_EMULATE_QEMU_PROCESS_H

#include <stdint.h>

/* Announce a process that runs the program at PATH, and from now on each
   child that it forks.  Call this after channel_init.  */
void process_init (const char *path);

void process_announce_thread (void);

/* Announce the mapping of the code at ADDRESS, which QEMU keeps at
   HOST_ADDRESS, unless that has been done.  */
void process_note_code (uint64_t address, uintptr_t host_address);

/* Note that the SIZE bytes at ADDRESS are about to be unmapped or
   replaced.  */
void process_forget_code (uint64_t address, uint64_t size);

#endif
