/* Cloud volumes pose as NVMe or SCSI drives. Their model names give them away. */
#include "topology/probe.h"

static const struct cloud {
	const char *model; /* its beginning; the first match counts */
	const char *product;
	bool ephemeral;
} clouds[] = {
	{ "Amazon Elastic Block Store", "Amazon EBS", false },
	{ "Amazon EC2 NVMe Instance Storage", "Amazon EC2 instance store", true },
	{ "nvme_card-pd", "Google Persistent Disk or Hyperdisk", false },
	{ "Google PersistentDisk", "Google Persistent Disk", false },
	{ "nvme_card", "Google Local SSD", true },
	{ "Google EphemeralDisk", "Google Local SSD", true },
	{ "MSFT NVMe Accelerator", "Azure managed disk", false },
	{ "Microsoft NVMe Direct Disk", "Azure local NVMe disk", true },
	{ "Msft Virtual Disk", "Azure or Hyper-V virtual disk", false },
	{ "ORACLE BlockVolume", "Oracle Cloud block volume", false },
	{ "Alibaba Cloud Elastic Block Storage", "Alibaba Cloud disk", false },
	{ "DO Volume", "DigitalOcean volume", false },
	{ "HC Volume", "Hetzner Cloud volume", false },
};

void recognize_cloud(struct device *device)
{
	FOR_EACH_IN_ARRAY(cloud, clouds)
		if (starts_with(device->model, cloud->model)) {
			device->cloud = cloud->product;
			device->ephemeral = cloud->ephemeral;
			return;
		}
}
