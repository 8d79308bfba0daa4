foreach type : ['bf16', 'f16']
  kernel_units += {'gemv/' + type: ['90', ['90']]}
endforeach
