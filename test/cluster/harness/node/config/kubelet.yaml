apiVersion: kubelet.config.k8s.io/v1beta1
kind: KubeletConfiguration
containerRuntimeEndpoint: unix://${CONTAINERD_SOCKET}
authentication:
  x509:
    clientCAFile: /etc/kubernetes/pki/ca.crt
clusterDomain: cluster.local
clusterDNS:
  - ${DNS_ADDRESS}
# Pods inherit nothing from the machine's resolver.
resolvConf: ""
volumePluginDir: /run/flex-volumes
cgroupDriver: cgroupfs
failSwapOn: false
# Root may lack CAP_SYS_RESOURCE, and then cannot raise limits or lower an OOM score.
featureGates:
  KubeletInUserNamespace: true
oomScoreAdj: 0
# The disk is shared with the rest of the machine, so how full it is must not evict pods or images.
imageGCHighThresholdPercent: 100
evictionHard:
  imagefs.available: 0%
  nodefs.available: 0%
  nodefs.inodesFree: 0%
