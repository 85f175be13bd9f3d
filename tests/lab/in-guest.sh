#!/bin/bash
# usage: storage-vm in-guest.sh PROGRAM [STACK]...
# Builds each stack, and leaves in $OUT what pg-calibrate says of it as root and as nobody.
here=$(dirname "$(readlink -f "$0")")
# shellcheck source=tests/lab/storage-vm/stacks.sh
. "$here/storage-vm/stacks.sh" || exit
cp "$1" /run/pg-calibrate
shift

stack_xfs_1k() { mount_xfs "${NVME[0]}" -b size=1024; }
stack_xfs_wrong_stripe() { make_md -l0 -n4 --chunk=256 "${NVME[@]}" && mount_xfs /dev/md0 -d su=64k,sw=2; }
stack_ext4_nobarrier() { stack_ext4_4kn && mount -o remount,nobarrier "$MNT"; }

stack_ext4_raid1_resyncing() {
	modprobe raid1 && echo 100 | tee /proc/sys/dev/raid/speed_limit_{min,max} >/dev/null &&
		make_md -l1 -n2 "${NVME[@]:0:2}" && mount_ext4 /dev/md0 -b 4096
}

stack_lvm_raid1() {
	make_vg "${NVME[@]:0:2}" && lvcreate -qqy -n data -L 128M --type raid1 --nosync vg &&
		mount_ext4 /dev/vg/data -b 4096
}

# raid0_with_slow_disk MEMBER MEMBER
raid0_with_slow_disk() {
	stack_scsi_debug ndelay=10000000 max_queue=32 && source=$(findmnt -no SOURCE "$MNT") && umount "$MNT" &&
		make_md -l0 -n3 --chunk=64 "$source" "$@" 2>/dev/null && mount_ext4 /dev/md0 -b 4096
}

stack_raid0_slow_member() { raid0_with_slow_disk "${NVME[@]:1:2}"; }

as_nobody() { setpriv --reuid=65534 --regid=65534 --clear-groups "$@"; }

for stack; do
	"stack_$stack" || exit
	chmod 1777 "$MNT"
	/run/pg-calibrate -q --topology -f json "$MNT" >"$OUT/$stack.root.json" 2>/dev/null
	as_nobody /run/pg-calibrate -q --topology -f json "$MNT" >"$OUT/$stack.user.json" 2>/dev/null
	[[ ! -e $OUT/capture ]] || "$here/../../scripts/capture" "$MNT" >"$OUT/$stack.capture"
	teardown
done

# The fast members are in memory: under load, an emulated NVMe drive can stall for half a minute.
modprobe loop && truncate -s 128M /run/fast1 /run/fast2 &&
	raid0_with_slow_disk "$(losetup -f --show /run/fast1)" "$(losetup -f --show /run/fast2)" || exit
chmod 1777 "$MNT"
as_nobody /run/pg-calibrate -q --pg-version=18 --time=12 -f json "$MNT" >"$OUT/raid0_slow_member.measured.json"
