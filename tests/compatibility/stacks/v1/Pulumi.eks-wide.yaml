config:
  aws:region: us-gov-west-1
  gpufleet:cloud: eks
  gpufleet:cluster:
    network: {subnets: [subnet-a, subnet-b]}
    apiAllowList: [203.0.113.0/24]
    admins: ["arn:aws-us-gov:iam::111122223333:role/ops"]
    systemPool: m7g.xlarge
    autoscaler: external
    overrides: {upgradePolicy: {supportType: STANDARD}}
  gpufleet:tags: {team: ml, account: {secure: "v1:made-up"}}
  gpufleet:operator: {values: {operator: {env: [{name: TOKEN, value: {secure: "v1:made-up"}}]}}}
  gpufleet:pools:
    block:
      machine: p5.48xlarge
      nodes: 0
      zones: [us-gov-west-1a]
      capacity: {type: capacity-block, id: {secure: "v1:made-up"}}
      fabric: {type: efa, nics: 2}
    close:
      machine: g6e.24xlarge
      nodes: {max: 4}
      subnets: [subnet-a]
      fabric: auto
      overrides:
        nodePool: {forceUpdateVersion: true}
        launchTemplate:
          keyName: ops
          vpcSecurityGroupIds: [sg-1]
          blockDeviceMappings: [{deviceName: /dev/xvda, ebs: {iops: 6000}}]
    arm: {machine: g5g.xlarge}
