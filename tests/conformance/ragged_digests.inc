// What is computed, and a digest of the results in ragged_digests_test.cpp. Rows are added, never changed.
