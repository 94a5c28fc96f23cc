name: two-clouds
description: One fleet on EKS and one on GKE, each with an explicit provider
runtime: python
