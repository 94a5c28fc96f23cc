name: eks-pool
description: Adds two H100 nodes with EFA to an EKS cluster and a network that the same program makes
runtime: python
