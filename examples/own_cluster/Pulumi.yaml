name: own-cluster
description: Adds a GPU pool and its software to a GKE cluster that the same program creates
runtime: python
