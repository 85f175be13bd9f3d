/*
 * A disk with known performance, served as one file over FUSE.
 *
 * Data is kept in memory. Each request is answered at the time that the model
 * in model.c gives it, so the right result of any benchmark run on top
 * is known in advance. README.md describes the parameters.
 */
#define FUSE_USE_VERSION 34

#include <errno.h>
#include <fcntl.h>
#include <fuse_lowlevel.h>
#include <math.h>
#include <poll.h>
#include <stdbool.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/prctl.h>
#include <time.h>

#include "model.h"

enum { DISK_INODE = 2 };

static struct model model = MODEL_DEFAULTS;
static struct heap waiting;
static char *data;
static size_t disk_bytes;
static const char *arm_file;

static double now_us(void)
{
	struct timespec ts;
	clock_gettime(CLOCK_MONOTONIC, &ts);
	return (double)ts.tv_sec * 1e6 + (double)ts.tv_nsec / 1e3;
}

/* The model is off until the arm file exists, so that mkfs and data loading are quick. */
static bool armed(double now)
{
	static double checked;
	static bool state;
	if (now - checked > 20e3) {
		struct stat st;
		state = stat(arm_file, &st) == 0;
		checked = now;
	}
	return state;
}

static void reply(const struct pending *p)
{
	if (p->op == OP_READ)
		fuse_reply_buf(p->request, data + p->offset, p->size);
	else if (p->op == OP_WRITE)
		fuse_reply_write(p->request, p->size);
	else
		fuse_reply_err(p->request, 0);
}

static void schedule(fuse_req_t req, enum op op, off_t offset, size_t size)
{
	static double seen;
	double now = now_us();
	struct pending p = { now, req, op, offset, size };

	if (!armed(now) || waiting.count == MAX_PENDING) {
		reply(&p);
		return;
	}
	if (model.fail_after > 0 && ++seen > model.fail_after) {
		fuse_reply_err(req, EIO);
		return;
	}
	p.due = model_complete_at(&model, now, op, offset, size);
	heap_push(&waiting, p);
}

static void reply_due(void)
{
	while (waiting.count && waiting.items[0].due <= now_us()) {
		struct pending earliest = heap_pop(&waiting);

		reply(&earliest);
	}
}

static struct stat attributes(fuse_ino_t ino)
{
	if (ino == DISK_INODE)
		return (struct stat){
			.st_ino = ino, .st_mode = S_IFREG | 0600, .st_nlink = 1, .st_size = (off_t)disk_bytes
		};
	return (struct stat){ .st_ino = ino, .st_mode = S_IFDIR | 0700, .st_nlink = 2 };
}

static void on_init(void *unused, struct fuse_conn_info *conn)
{
	conn->max_background = MAX_PENDING;
	conn->congestion_threshold = MAX_PENDING;
	conn->want &= ~(FUSE_CAP_SPLICE_READ | FUSE_CAP_AUTO_INVAL_DATA);
}

static void on_lookup(fuse_req_t req, fuse_ino_t parent, const char *name)
{
	struct fuse_entry_param entry = {
		.ino = DISK_INODE,
		.attr = attributes(DISK_INODE),
		.attr_timeout = 1e9,
		.entry_timeout = 1e9,
	};
	if (strcmp(name, "disk") == 0)
		fuse_reply_entry(req, &entry);
	else
		fuse_reply_err(req, ENOENT);
}

static void on_getattr(fuse_req_t req, fuse_ino_t ino, struct fuse_file_info *fi)
{
	struct stat st = attributes(ino);
	fuse_reply_attr(req, &st, 1e9);
}

static void on_open(fuse_req_t req, fuse_ino_t ino, struct fuse_file_info *fi)
{
	fi->direct_io = 1;
	fuse_reply_open(req, fi);
}

static size_t within_disk(off_t offset, size_t size)
{
	size_t left = (size_t)offset < disk_bytes ? disk_bytes - offset : 0;

	return size < left ? size : left;
}

static void on_read(fuse_req_t req, fuse_ino_t ino, size_t size, off_t offset,
					struct fuse_file_info *fi)
{
	schedule(req, OP_READ, offset, within_disk(offset, size));
}

static void on_write(fuse_req_t req, fuse_ino_t ino, const char *buf, size_t size, off_t offset,
					 struct fuse_file_info *fi)
{
	size = within_disk(offset, size);
	memcpy(data + offset, buf, size);
	schedule(req, OP_WRITE, offset, size);
}

static void on_fsync(fuse_req_t req, fuse_ino_t ino, int datasync, struct fuse_file_info *fi)
{
	schedule(req, OP_FLUSH, 0, 0);
}

static void serve(struct fuse_session *session)
{
	struct pollfd fd = { .fd = fuse_session_fd(session), .events = POLLIN };
	struct fuse_buf buf = { 0 };

	fcntl(fd.fd, F_SETFL, O_NONBLOCK);
	while (!fuse_session_exited(session)) {
		reply_due();
		int got = fuse_session_receive_buf(session, &buf);
		if (got > 0) {
			fuse_session_process_buf(session, &buf);
		} else if (got == -EAGAIN || got == -EINTR) {
			long ns = (long)(waiting.count ? fmax(0, waiting.items[0].due - now_us()) * 1e3 : 1e9);
			ppoll(&fd, 1, &(struct timespec){ ns / 1000000000, ns % 1000000000 }, NULL);
		} else {
			break;
		}
	}
}

int main(int argc, char **argv)
{
	static const struct fuse_lowlevel_ops ops = {
		.init = on_init,
		.lookup = on_lookup,
		.getattr = on_getattr,
		.open = on_open,
		.read = on_read,
		.write = on_write,
		.fsync = on_fsync,
	};
	if (argc < 3) {
		fprintf(stderr, "usage: %s MOUNTPOINT ARM_FILE [NAME=VALUE]...\n", argv[0]);
		return 2;
	}
	arm_file = argv[2];
	for (int i = 3; i < argc; i++)
		if (!model_set(&model, argv[i])) {
			fprintf(stderr, "modeldisk: unknown parameter: %s\n", argv[i]);
			return 2;
		}
	disk_bytes = (size_t)(model.size_gib * (1 << 30));
	data = mmap(NULL, disk_bytes, PROT_READ | PROT_WRITE,
				MAP_PRIVATE | MAP_ANONYMOUS | MAP_NORESERVE, -1, 0);
	if (data == MAP_FAILED) {
		perror("modeldisk: mmap");
		return 1;
	}
	madvise(data, disk_bytes, MADV_HUGEPAGE);
	memcpy(model.random, &(double){ now_us() }, sizeof model.random);
	prctl(PR_SET_TIMERSLACK, 1);
	prctl(PR_SET_IO_FLUSHER, 1, 0, 0, 0);

	struct fuse_args args = FUSE_ARGS_INIT(1, argv);
	struct fuse_session *session = fuse_session_new(&args, &ops, sizeof ops, NULL);
	if (!session || fuse_session_mount(session, argv[1]) != 0)
		return 1;
	serve(session);
	fuse_session_unmount(session);
	return 0;
}
