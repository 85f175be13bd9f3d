/* The two ways in which a run ends early: a signal, and storage that stops answering. */
#pragma once

/* Scratch files have no name, so dying needs no cleanup beyond the terminal and any children. */
void handle_signals(void);

/* From start to stop, the program fails if io_heartbeat is not called for ten seconds. */
void watchdog_start(const char *directory);
void watchdog_stop(void);
