# A hub on STACKIT, and a spoke that exists already.
apiVersion: kubara.io/v1alpha5
kind: PlatformSetup
metadata:
  name: platform
spec:
  clusters:
  - name: hub
    stage: prod
    dnsName: platform.example.com
    catalogs:
    - oci://ghcr.io/kubara-io/catalogs/general:2.0.0
    terraform:
      provider: stackit
      projectId: 0f1e2d3c-4b5a-6978-8796-a5b4c3d2e1f0
      kubernetesVersion: "1.34"
      dns:
        name: platform.example.com
        email: hostmaster@example.com
    argocd:
      repo:
        git:
          configs:
            url: https://git.example.com/platform.git
            path: platform-configs
          components:
            url: https://git.example.com/platform.git
            path: platform-components/helm
    services:
      cert-manager:
        status: enabled
        config:
          clusterIssuer:
            email: certs@example.com
      loki:
        storage:
          className: logs
  - name: shop
    type: spoke
    dnsName: shop.example.com
    argocd:
      selfManaged: disabled
      repo:
        authMode: ssh
        git:
          configs:
            url: git@git.example.com:platform.git
          components:
            url: git@git.example.com:platform.git
    services: {}
