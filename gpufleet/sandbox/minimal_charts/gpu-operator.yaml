{{- $values := .Values.AsMap }}
{{- $discovery := get $values "node-feature-discovery" | default dict }}
{{- include "pods" (list "Deployment" "gpu-operator" .Values.operator) }}
{{- if dig "nfd" "enabled" true $values }}
{{- include "pods" (list "Deployment" "gpu-operator-node-feature-discovery-master" $discovery.master) }}
{{- include "pods" (list "DaemonSet" "gpu-operator-node-feature-discovery-worker" $discovery.worker) }}
{{- end }}
---
apiVersion: nvidia.com/v1
kind: ClusterPolicy
metadata:
  # Not a value of the real chart: the sandbox sets it to play a preinstalled operator.
  name: {{ .Values.sandboxPolicyName | default "cluster-policy" }}
spec:
  operator:
    runtimeClass: {{ dig "operator" "runtimeClass" "nvidia" $values }}
  driver:
    enabled: {{ dig "driver" "enabled" true $values }}
    useNvidiaDriverCRD: {{ dig "driver" "nvidiaDriverCRD" "enabled" false $values }}
  {{- range list "daemonsets" "toolkit" "devicePlugin" "gfd" "dcgm" "dcgmExporter" "nodeStatusExporter" "migManager" "mig" "cdi" "hostPaths" }}
  {{ . }}: {{ get $values . | default dict | toJson }}
  {{- end }}
{{- if dig "migManager" "config" "create" false $values }}
---
apiVersion: v1
kind: ConfigMap
metadata:
  name: {{ .Values.migManager.config.name }}
data: {{ toJson .Values.migManager.config.data }}
{{- end }}
{{- range .Values.extraObjects }}
---
{{ tpl (toYaml .) $ }}
{{- end }}
