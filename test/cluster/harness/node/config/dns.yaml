# CoreDNS as a pod with the usual names and labels, so that a policy treats it as in any other cluster.
apiVersion: v1
kind: ServiceAccount
metadata: { name: coredns, namespace: kube-system }
---
apiVersion: rbac.authorization.k8s.io/v1
kind: ClusterRoleBinding
metadata: { name: coredns }
roleRef: { apiGroup: rbac.authorization.k8s.io, kind: ClusterRole, name: view }
subjects:
  - { kind: ServiceAccount, name: coredns, namespace: kube-system }
---
apiVersion: v1
kind: ConfigMap
metadata: { name: coredns, namespace: kube-system }
data:
  # It forwards nothing: names outside the cluster do not exist.
  Corefile: |
    cluster.local {
      ready
      kubernetes
    }
    . {
      template ANY ANY {
        rcode NXDOMAIN
      }
    }
---
apiVersion: apps/v1
kind: Deployment
metadata: { name: coredns, namespace: kube-system }
spec:
  selector:
    matchLabels: { k8s-app: kube-dns }
  template:
    metadata:
      labels: { k8s-app: kube-dns }
    spec:
      serviceAccountName: coredns
      containers:
        - name: coredns
          image: ${TOOLCHAIN_IMAGE}
          command: [/opt/coredns, -conf, /etc/coredns/Corefile]
          readinessProbe:
            httpGet: { path: /ready, port: 8181 }
            periodSeconds: 2
            timeoutSeconds: 10
          volumeMounts:
            - { name: program, mountPath: /opt/coredns, readOnly: true }
            - { name: config, mountPath: /etc/coredns }
      volumes:
        - name: program
          hostPath: { path: "${KUBERNETES_DIR}/bin/coredns", type: File }
        - name: config
          configMap: { name: coredns }
---
apiVersion: v1
kind: Service
metadata:
  name: kube-dns
  namespace: kube-system
  labels: { k8s-app: kube-dns }
spec:
  clusterIP: ${DNS_ADDRESS}
  selector: { k8s-app: kube-dns }
  ports:
    - { name: dns, port: 53, protocol: UDP }
    - { name: dns-tcp, port: 53, protocol: TCP }
