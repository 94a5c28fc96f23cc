name: aks-reservation
description: An AKS cluster with a pool on a capacity reservation that the same program makes
runtime: python
