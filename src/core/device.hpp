// What the selector knows about a GPU.
#pragma once

namespace tgblas {

struct DeviceFacts {
  int arch = 0;  // compute capability times ten: 75, 80, 90
  int sm_count = 0;
  int shared_bytes_per_block = 0;  // the most that a kernel may ask for
  int shared_bytes_per_sm = 0;
  int sms_in_clusters_of_4 = 0;   // that such clusters can fill at once: 120 of an H200's 132
  int sms_in_clusters_of_3 = 0;   // likewise
  int dram_gb_per_second = 4814;  // at the peak: an H200's, where an H100 has 3352
};

}  // namespace tgblas
