# kubeadm only makes the certificates and kubeconfigs.
apiVersion: kubeadm.k8s.io/v1beta4
kind: InitConfiguration
localAPIEndpoint:
  advertiseAddress: ${NODE_ADDRESS}
nodeRegistration:
  name: ${NODE_NAME}
  criSocket: unix://${CONTAINERD_SOCKET}
---
apiVersion: kubeadm.k8s.io/v1beta4
kind: ClusterConfiguration
kubernetesVersion: v${KUBERNETES_VERSION}
encryptionAlgorithm: ECDSA-P256
networking:
  serviceSubnet: ${SERVICE_RANGE}
